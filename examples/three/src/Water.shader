Shader "Examples/Water"
{
    Properties
    {
        _Color ("Colour", Color) = (0.1, 0.55, 0.7, 0.75)
        _Foam ("Foam", 2D) = "black" {}
        _Steepness ("Steepness", Range(0, 0.05)) = 0.02
        [Toggle(GLINTS)] _Glints ("Glints", Float) = 1
    }
    SubShader
    {
        Tags { "Queue" = "Transparent" }
        Pass
        {
            Blend SrcAlpha OneMinusSrcAlpha
            ZWrite Off

            CGPROGRAM
            #pragma vertex vert
            #pragma fragment frag
            #pragma shader_feature GLINTS
            #include "UnityCG.cginc"
            #include "Lighting.cginc"
            #include "Waves.hlsl"

            float4 _Color;
            sampler2D _Foam;
            float4 _Foam_ST;
            float _Steepness;

            struct Surface
            {
                float4 position : SV_POSITION;
                float3 world : TEXCOORD0;
                float2 uv : TEXCOORD1;
            };

            Surface vert(appdata_base v)
            {
                Surface o;
                o.world = mul(unity_ObjectToWorld, v.vertex).xyz;
                o.world.y += _Steepness * Waves(o.world.xz, 0.4 * _Time.y).x;
                o.position = mul(UNITY_MATRIX_VP, float4(o.world, 1));
                o.uv = TRANSFORM_TEX(v.texcoord, _Foam);
                return o;
            }

            float4 frag(Surface i) : SV_Target
            {
                float3 wave = Waves(i.world.xz, 0.4 * _Time.y);
                float3 normal = normalize(float3(-_Steepness * wave.y, 1, -_Steepness * wave.z));
                float3 toSun = _WorldSpaceLightPos0.xyz;

                // Foam gathers on the crests.
                float foam = tex2D(_Foam, i.uv).r * saturate(0.25 + 0.15 * wave.x);
                float4 color = lerp(_Color, 1, foam);
                color.rgb *= _LightColor0.rgb * saturate(dot(normal, toSun)) + UNITY_LIGHTMODEL_AMBIENT.rgb;
            #ifdef GLINTS
                float3 halfway = normalize(toSun + normalize(_WorldSpaceCameraPos - i.world));
                color.rgb += _LightColor0.rgb * pow(saturate(dot(normal, halfway)), 400);
            #endif
                return color;
            }
            ENDCG
        }
    }
}
