Shader "Pane"
{
    Properties
    {
        _Color ("Colour", Color) = (1, 0.5, 1, 0.5)
        _MainTex ("Image", 2D) = "black" {}
        _Unset ("Another", 2D) = "white" {}
        [Enum(UnityEngine.Rendering.CullMode)] _Cull ("Cull", Float) = 2
        [Toggle(DIM)] _Dim ("Dim", Float) = 0
    }
    SubShader
    {
        Tags { "Queue" = "Transparent" }
        Pass
        {
            Blend SrcAlpha OneMinusSrcAlpha
            Cull [_Cull]
            CGPROGRAM
            #pragma vertex vert
            #pragma fragment frag
            #pragma shader_feature DIM
            #include "UnityCG.cginc"
            #include "Lighting.cginc"
            #include "Shade.hlsl"

            float4 _Color, _MainTex_ST;
            sampler2D _MainTex, _Unset;

            struct v2f
            {
                float4 position : SV_POSITION;
                float3 normal : NORMAL;
                float2 uv : TEXCOORD0;
                float4 color : COLOR;
            };

            v2f vert(appdata_full v)
            {
                v2f o = { UnityObjectToClipPos(v.vertex), UnityObjectToWorldNormal(v.normal), TRANSFORM_TEX(v.texcoord, _MainTex), v.color };
                return o;
            }

            float4 frag(v2f i) : SV_Target
            {
                float4 color = _Color * i.color * tex2D(_MainTex, i.uv) * tex2D(_Unset, i.uv);
                color.rgb *= Gain() * (_LightColor0.rgb * dot(i.normal, _WorldSpaceLightPos0.xyz) + UNITY_LIGHTMODEL_AMBIENT.rgb);
                color.b = frac(_Time.y);
            #ifdef DIM
                color.rgb /= 4;
            #endif
                return color;
            }
            ENDCG
        }
    }
}
